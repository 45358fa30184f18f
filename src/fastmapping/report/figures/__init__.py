"""One function a figure. Each reads tables, and writes a PNG and a PDF."""
