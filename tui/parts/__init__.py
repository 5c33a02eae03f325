"""What the screens are composed of. Each part owns its state, and its `action_` methods answer keys."""
