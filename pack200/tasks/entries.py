"""The entries of an archive or a jar, with no jar written."""

from pack200.limits import DEFAULT_LIMITS, Limits, within_memory
from pack200.system.files import Source
from pack200.tasks.inner_jars import every_level
from pack200.tasks.loading import Contents


@within_memory()
def entries(
    source: Source, *, offset: int | None = None, limits: Limits = DEFAULT_LIMITS
) -> Contents:
    """An iterator that makes each entry when it is asked for.

    For a deep archive, each inner jar is followed by its entries, such as `lib/x.jar!/a/B.class`.
    """
    limits.validate()
    contents = Contents(source, limits, offset, strict=True).open_deep()
    if contents.is_deep:
        contents.iterate(every_level(contents.remaining(), limits))
    return contents
