"""What every other part needs: errors, limits, plain values, places on disk and helper processes."""
