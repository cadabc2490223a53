"""The one limit on waiting. It is there to end a test that hangs, and says nothing about speed."""

SECONDS = 300
