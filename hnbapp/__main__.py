import sys

from hnbapp.cli import main

sys.exit(main())
