"""Terms, sessions and the worker process: the only part of pybridge that touches pyswip."""
