"""The extension module, which core/python/*.cpp define. Nothing here is public."""

version: str
