"""JupyterLab's settings for the course, on a student's computer and on the web."""

# With the focus on a button, JupyterLab's one-key shortcuts are still live: 1 would turn the
# table's cell into a heading, and x would cut it. A more specific, empty shortcut wins over each.
_KEYS = [*([key] for key in "123456ABCMRVXYZ"), *([key, key] for key in "DI0"), ["Shift M"]]
_IN_A_WIDGET = ".jp-Notebook .jp-OutputArea .jupyter-widgets.ck-widget .ck-row :focus"

SETTINGS: dict[str, object] = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    "@jupyterlab/shortcuts-extension:shortcuts": {
        "shortcuts": [{"command": "", "keys": keys, "selector": _IN_A_WIDGET} for keys in _KEYS]
    },
}
