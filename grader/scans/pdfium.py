"""PDFium may be called by only one thread at a time, whatever the document."""

import threading

PDFIUM = threading.Lock()
