"""Files, tables, XML and notebooks."""
