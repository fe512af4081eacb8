"""Reports as text, JSON, JUnit XML, CSV and HTML."""
