"""What was wrong with the rows of an edition's files."""

from dataclasses import dataclass, field

MOST_EXAMPLES = 50  # of each kind


@dataclass
class RowProblems:
    """Rows that could not be used, and oddities in rows that were. The first few are kept in words."""

    skipped: int = 0
    _skips: list[str] = field(default_factory=list)
    _notes: list[str] = field(default_factory=list)

    def skip(self, file: str, line: int, why: str) -> None:
        self.skipped += 1
        if len(self._skips) < MOST_EXAMPLES:
            self._skips.append(f"{file} line {line}: {why}; skipped")

    def note(self, file: str, line: int, what: str) -> None:
        if len(self._notes) < MOST_EXAMPLES:
            self._notes.append(f"{file} line {line}: {what}")

    @property
    def examples(self) -> list[str]:
        """The skipped rows, and then the odd ones."""
        return [*self._skips, *self._notes]
