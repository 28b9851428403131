"""Makes, releases and grades the course's homework."""

import sys

# nbformat brings in jsonschema, which spends over a second on a grammar of web addresses if this
# optional package is there. No notebook needs it.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
