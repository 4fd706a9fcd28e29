"""Other formats into programs: `.pt2` archives, printed FX graphs and live modules."""

from shapecli.importers.sources import archive_source, import_program
from shapecli.importers.writer.program_text import Imported

__all__ = ["Imported", "archive_source", "import_program"]
