"""The ways in which tags fail verification."""

from ....protocol.codes import UnverifiedCode
from ..limitation import Limitation

_MESSAGES: dict[UnverifiedCode, str] = {
    "structure_broken": "The structure tree holds something that is neither an element nor content.",
    "parent_tree_broken": "The ParentTree cannot be read, so the page's headings cannot be found.",
    "parent_tree_mismatch": "A heading is left out: the ParentTree and the heading disagree on its content.",
    "parent_mismatch": "A heading is left out: an element's parent (P) does not list it as a child (K).",
    "structure_cycle": "Structure elements form a cycle, and any heading in it is left out.",
    "role_cycle": "The role map has a cycle with no standard type, so an element may be a missed heading.",
    "page_unverified": "A heading is left out: its tags do not lead to the page that holds its content.",
    "owner_unverified": "A heading is left out: its page does not draw the Form that its tags name.",
    "object_reference": "A heading is left out: it holds a whole object (OBJR) that is no link.",
    "stream_owner": "A heading is left out: an annotation or the like (StmOwn) owns its content.",
}


def fault(code: UnverifiedCode) -> Limitation:
    return Limitation(code, f"{_MESSAGES[code]} Export the PDF again, or use its bookmarks.")
