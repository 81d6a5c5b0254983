from hnbapp.tables.matrix.list_layout import ListLayout
from hnbapp.tables.matrix.reader import PairFile


def read(source, *, counts=False, clip=None, **flags):
    """The problem in a file or a text."""
    return PairFile(source).read(ListLayout.of(**flags), counts=counts, clip=clip).problem
