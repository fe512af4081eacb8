"""All that is known of *Lógica para Programação* and its Hashi project (2021/22)."""

import re
from pathlib import Path

from ...grading.options import Course
from ...grading.suites.assignment.loading import load_assignment

HASHI = Course(
    name="hashi",
    assignment=load_assignment(Path(__file__).with_name("assignment.py")),
    project_names=("projeto", "projecto"),
    suite_names=re.compile(r"testes?_?(publicos|privados)", re.IGNORECASE),
    pytest_module="pybridge.testing.course",
)
