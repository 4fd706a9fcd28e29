"""Other formats into programs: `.pt2` archives, printed FX graphs and live modules."""

from shapecli.importers.sources import archive_programs, import_program
from shapecli.importers.writer.program_text import Imported

__all__ = ["Imported", "archive_programs", "import_program"]
