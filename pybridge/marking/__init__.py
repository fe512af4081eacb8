"""Marking a class: finding each student's project, and writing the gradebook, the pages and Moodle's worksheet."""
