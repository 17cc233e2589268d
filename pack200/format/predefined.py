"""The four contexts and the attributes predefined in each (attributes.md, section 6)."""

from typing import Final, Literal, get_args

from pack200.format.header import BASE_VERSION, JAVA8_VERSION, STACK_MAP_VERSION

CLASS: Final = 0
FIELD: Final = 1
METHOD: Final = 2
CODE: Final = 3
Context = Literal["class", "field", "method", "code"]
CONTEXT_NAMES: Final[tuple[Context, ...]] = get_args(Context)

OVERFLOW: Final = 16

# Indexes whose attributes are more than their layouts.
METHOD_CODE: Final = 17
SOURCE_FILE: Final = 17
INNER_CLASSES: Final = 23
CLASS_VERSION: Final = 24
# Indexes whose attributes decide the order of a pool.
CONSTANT_VALUE: Final = 17
SIGNATURE: Final = 19
METHOD_PARAMETERS: Final = 26
VARIABLES: Final = 2
VARIABLE_TYPES: Final = 3

# Unions here list even the tags that have no data, so that `()` is left for unknown ones.
_VALUE: Final = (
    "[TB(66,67,73,83,90)[KIH](68)[KDH](70)[KFH](74)[KJH](99)[RSH](101)[RSHRUH]"
    "(115)[RUH](91)[NH[(0)]](64)[RSHNH[RUH(0)]]()[]]"
)
_VALUE_BANDS: Final = (
    "T caseI_KI caseD_KD caseF_KF caseJ_KJ casec_RS caseet_RS caseec_RU cases_RU "
    "casearray_N nesttype_RS nestpair_N nestname_RU"
)
ANNOTATION: Final = "[RSHNH[RUH(1)]]" + _VALUE
_ANNOTATION_BANDS: Final = "type_RS pair_N name_RU " + _VALUE_BANDS

_ANNOTATIONS: Final = ("[NH[(1)]]" + ANNOTATION, "anno_N " + _ANNOTATION_BANDS)
_PARAMETER_ANNOTATIONS: Final = ("[NB[(1)]]" + _ANNOTATIONS[0], "param_NB " + _ANNOTATIONS[1])
_TYPE_ANNOTATIONS: Final = (
    "[NH[(1)(2)(3)]]"
    "[TB(0,1)[B](16)[FH](17,18)[BB](19,20,21)[](22)[B](23)[H](64,65)[NH[PHOHH]]"
    "(66)[H](67,68,69,70)[PH](71,72,73,74,75)[PHB]()[]]"
    "[NB[BB]]" + ANNOTATION,
    "anno_N target_T parameter_B supertype_H bounded_B bound_B formal_B throws_H "
    "local_N local_P local_O local_slot catch_H offset_P argument_P argument_B "
    "path_N path_kind path_argument " + _ANNOTATION_BANDS,
)
VERIFICATION_TYPE: Final = "[TB(0,1,2,3,4,5,6)[](7)[RCH](8)[PH]()[]]"
_STACK_MAP: Final = (
    "[NH[(1)]]"
    "[TB(0-63)[](64-127)[(2)](247)[(1)(2)](248-251)[(1)](252)[(1)(2)](253)[(1)(2)(2)]"
    "(254)[(1)(2)(2)(2)](255)[(1)NH[(2)]NH[(2)]]()[]]"
    "[H]" + VERIFICATION_TYPE,
    "N frame_T local_N stack_N offset T RC P",
)
_LOCAL_VARIABLES: Final = ("NH[PHOHRUHRSHH]", "N bci_P span_O name_RU type_RS slot")

# Index: the attribute's name, its layout, and what follows that name in the names of its bands.
_EVERYWHERE: Final = {
    27: ("RuntimeVisibleTypeAnnotations", *_TYPE_ANNOTATIONS),
    28: ("RuntimeInvisibleTypeAnnotations", *_TYPE_ANNOTATIONS),
}
_DECLARATIONS: Final = _EVERYWHERE | {
    SIGNATURE: ("Signature", "RSH", "RS"),
    20: ("Deprecated", "", ""),
    21: ("RuntimeVisibleAnnotations", *_ANNOTATIONS),
    22: ("RuntimeInvisibleAnnotations", *_ANNOTATIONS),
}
PREDEFINED: Final[list[dict[int, tuple[str, str, str]]]] = [
    _DECLARATIONS
    | {
        SOURCE_FILE: ("SourceFile", "RUNH", "RUN"),
        18: ("EnclosingMethod", "RCHRDNH", "RC RDN"),
        INNER_CLASSES: ("InnerClasses", "NV[RCVTV(0)[]()[RCNVRUNV]]", "N RC F outer_RCN name_RUN"),
        CLASS_VERSION: ("ClassFile_version", "VV", "minor_H major_H"),
    },
    _DECLARATIONS | {CONSTANT_VALUE: ("ConstantValue", "KQH", "KQ")},
    _DECLARATIONS
    | {
        METHOD_CODE: ("Code", "", ""),
        18: ("Exceptions", "NH[RCH]", "N RC"),
        23: ("RuntimeVisibleParameterAnnotations", *_PARAMETER_ANNOTATIONS),
        24: ("RuntimeInvisibleParameterAnnotations", *_PARAMETER_ANNOTATIONS),
        25: ("AnnotationDefault", _VALUE, _VALUE_BANDS),
        METHOD_PARAMETERS: ("MethodParameters", "NB[RUNHFH]", "NB name_RUN flag_FH"),
    },
    _EVERYWHERE
    | {
        0: ("StackMapTable", *_STACK_MAP),
        1: ("LineNumberTable", "NH[PHH]", "N bci_P line"),
        VARIABLES: ("LocalVariableTable", *_LOCAL_VARIABLES),
        VARIABLE_TYPES: ("LocalVariableTypeTable", *_LOCAL_VARIABLES),
    },
]

# What deep archives have instead (spec-notes/deep.md).
_SCOPES: Final = "NH[PHEHRUHRSHH]"
DEEP_LAYOUTS: Final = {(CODE, 1): "NH[QHH]", (CODE, 2): _SCOPES, (CODE, 3): _SCOPES}


def version_needed(context: int, index: int) -> int:
    """The first archive version in which this index is predefined."""
    if context == CODE and index == 0:
        return STACK_MAP_VERSION
    return JAVA8_VERSION if index >= 26 else BASE_VERSION


def band_prefix(context: int, name: str) -> str:
    """How the names of an attribute's bands start. Annotations go by their initials."""
    if "Annotation" in name and name.startswith(("Runtime", "Annotation")):
        name = "".join(filter(str.isupper, name))
    return f"{CONTEXT_NAMES[context]}_{name}"
