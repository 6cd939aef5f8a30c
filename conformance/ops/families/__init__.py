"""The declarations: one family of APIs a file. The registry imports every module here."""
