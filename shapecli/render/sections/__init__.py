"""The sections of a report's text that only some programs have."""
