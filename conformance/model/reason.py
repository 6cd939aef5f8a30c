"""Why a case was not judged, as a fact that code can read. The sentence for people is `Result.reason`."""

from enum import Enum


class Reason(str, Enum):
    # The case cannot run.
    UNREADABLE = "unreadable"
    NOT_ALLOWED = "not-allowed"
    TOO_BIG = "too-big"
    NO_INPUTS = "no-inputs"

    # The call has no right answer, or need not be answered.
    INVALID_CALL = "invalid-call"
    UNDOCUMENTED_USE = "undocumented-use"
    UNSPECIFIED = "unspecified"  # the API is undeclared, or its documentation gives this call no answer

    # The target gave nothing to compare.
    TARGET_LACKS = "target-lacks"
    TARGET_OUT_OF_MEMORY = "target-out-of-memory"

    # The oracle gave nothing to compare with.
    NO_ORACLE = "no-oracle"  # the run was started without one
    ORACLE_REFUSED = "oracle-refused"  # it rejects the arguments, and no second oracle confirms that
    ORACLE_LACKS = "oracle-lacks"  # it has no such API, or no kernel for this dtype
    ORACLE_FAILED = "oracle-failed"  # it raised something unexpected, died or hung
    ORACLE_OUT_OF_MEMORY = "oracle-out-of-memory"
    NOT_RECORDED = "not-recorded"  # the bundle lacks an answer or an evaluation that the verdict needs
    NO_ORACLE_GRADIENT = "no-oracle-gradient"

    # Both sides answered, and the comparison cannot tell.
    ORACLES_DISAGREE = "oracles-disagree"
    NOTHING_JUDGED = "nothing-judged"  # of the outputs, or of the gradients, no element could be
    ILL_CONDITIONED = "ill-conditioned"
    NO_ROOM_FOR_TRUTH = "no-room-for-truth"
    COMPARISON_FAILED = "comparison-failed"
