"""Reads and writes files: text, tables, images, tensors, figures and downloads."""
