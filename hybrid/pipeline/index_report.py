"""What a run of `index` did."""

from dataclasses import dataclass, field


@dataclass
class IndexReport:
    """What a run did. `partial` and `failed` give each path its cause, and `notes` what else there is to know.

    `passed_over` counts the files that are no recordings, by extension, and `skipped` lists what a rule left out.
    """

    indexed: list[str] = field(default_factory=list)
    unchanged: int = 0
    moved: int = 0
    partial: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)
    notes: dict[str, str] = field(default_factory=dict)
    passed_over: dict[str, int] = field(default_factory=dict)
    skipped: list[str] = field(default_factory=list)
