"""The language in which APIs are declared."""
