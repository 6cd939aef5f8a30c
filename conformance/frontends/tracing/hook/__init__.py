"""Put on a traced program's PYTHONPATH. It uses the standard library only, on Python 3.9 and later."""
