"""Small tools that every layer uses: files, text, errors and wording."""
