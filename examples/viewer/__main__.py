import sys

from PySide6.QtWidgets import QApplication

import midashi

from .window import Window

application = QApplication(sys.argv)
with midashi.Broker() as broker:
    window = Window(broker)
    window.show()
    if len(sys.argv) > 1:
        window.source.open(sys.argv[1])
    sys.exit(application.exec())
