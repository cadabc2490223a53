"""The kernel for the servers that the kit starts."""

from jupyter_client.kernelspec import NATIVE_KERNEL_NAME, KernelSpec, KernelSpecManager


class OwnKernelFirst(KernelSpecManager):
    """Makes `python3` this Python, which has cardkit, whatever else is installed by that name."""

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        """Return a kernel's description. Ours keeps its start-up warnings off the terminal.

        It loads the kit at once, to explain the error of a student who has skipped the import.
        """
        if kernel_name != NATIVE_KERNEL_NAME:
            return super().get_kernel_spec(kernel_name)
        spec = KernelSpecManager(kernel_dirs=[]).get_kernel_spec(kernel_name)
        spec.argv += ["--log-level=ERROR", "--IPKernelApp.extra_extensions=cardkit"]
        return spec


OWN_KERNEL_FIRST = f"{__name__}.{OwnKernelFirst.__name__}"
