"""Content streams (ISO 32000-2, 7.8): checked against the quotas before PDFium sees them."""
