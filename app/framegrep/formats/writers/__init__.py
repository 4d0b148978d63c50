"""The built-in export formats. Each is registered as an entry point, as any other package's would be."""
