"""JupyterLab's settings for the course, on a student's computer and on the web."""

SETTINGS: dict[str, object] = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
    # Interrupt reaches only the kernel's main thread, so that is where a click must be handled.
    "@jupyterlab/apputils-extension:kernels-settings": {"commsOverSubshells": "disabled"},
}
