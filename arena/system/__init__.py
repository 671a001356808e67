"""All that differs between Linux, macOS and Windows, apart from the sandbox."""
