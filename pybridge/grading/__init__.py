"""Checking and marking Prolog work. It knows no course."""
