"""Inspect any linked list, whatever its classes and attributes are called."""

from cardkit.chains.camera import Camera
from cardkit.chains.fields import as_card
from cardkit.chains.photo import Box, Photo

__all__ = ["Box", "Camera", "Photo", "as_card"]
