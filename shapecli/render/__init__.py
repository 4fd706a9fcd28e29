"""Reports as text, JSON, SARIF and annotations. Import the module of one format: text needs rich."""
