"""A LangChain loader that gives one document for each passage.

vector_store.add_documents(MidashiLoader(["report.pdf", "report.docx"]).load())
"""

import logging

from langchain_core.document_loaders import BaseLoader
from langchain_core.documents import Document

import midashi


class MidashiLoader(BaseLoader):
    def __init__(self, paths, max_chars=1500):
        self.paths, self.max_chars = list(paths), max_chars

    def lazy_load(self):
        with midashi.Broker() as broker:
            for path, result in broker.map(self.paths, sections=True):
                if isinstance(result, midashi.Error):
                    logging.getLogger(__name__).warning("%s was left out: %s", path, result.message)
                    continue
                for passage in result.passages(self.max_chars):
                    # Many vector stores refuse lists and None as metadata.
                    metadata = {
                        "source": str(path),
                        "section": " > ".join(passage.path),
                        "complete": result.complete,
                    }
                    if passage.first_page_index is not None:
                        metadata |= {"page": passage.first_page_index, "last_page": passage.last_page_index}
                    yield Document(passage.text, id=f"{path}#{passage.id}", metadata=metadata)
