"""The fixed codes of notices and reasons. `docs/codes.md` explains each."""

from typing import Literal, get_args

# Worth knowing, but the result is still complete.
RemarkCode = Literal[
    "untagged",
    "partly_tagged",
    "no_tagged_headings",
    "parent_tree_derived",
    "repaired",
    "bookmark_without_page",
    "bookmarks_unconfirmed",
    "contents_entry_not_found",
    "page_labels_broken",
    "page_without_text",
    "outline_levels_only",
    "numbering_broken",
    "numbering_too_large",
    "properties_broken",
]

# Something could not be verified: the result is `structure_limited`.
UnverifiedCode = Literal[
    "page_tree_broken",
    "page_unreadable",
    "object_unreadable",
    "structure_broken",
    "parent_tree_broken",
    "parent_tree_mismatch",
    "parent_mismatch",
    "structure_cycle",
    "role_cycle",
    "page_unverified",
    "owner_unverified",
    "object_reference",
    "stream_owner",
    "content_undecodable",
    "form_cycle",
    "graphics_stack_broken",
    "bookmarks_broken",
    "no_text",
    "embedded_file",
    "notes_broken",
    "styles_malformed",
    "styles_cut_short",
    "styles_no_root",
    "styles_wrong_root",
    "styles_undecodable",
]

# A limit cut the result: it is `truncated` as well.
QuotaCode = Literal[
    "input_limit",
    "warning_limit",
    "page_tree_limit",
    "content_limit",
    "token_limit",
    "form_limit",
    "object_limit",
    "character_limit",
    "structure_limit",
    "contents_limit",
    "heading_limit",
    "hit_limit",
    "title_limit",
    "styles_too_large",
    "styles_over_budget",
    "notes_too_large",
]

LimitationCode = Literal[UnverifiedCode, QuotaCode]
NoticeCode = Literal[RemarkCode, LimitationCode]

# Why a PDF heading is not `exact`.
Reason = Literal[
    "form_ambiguous",
    "form_untrusted",
    "form_drawn_twice",
    "no_glyphs",
    "title_not_found",
    "title_ambiguous",
    "page_not_read",
    "no_destination",
]

LIMITATION_CODES: frozenset[str] = frozenset(get_args(LimitationCode))
QUOTA_CODES: frozenset[str] = frozenset(get_args(QuotaCode))
