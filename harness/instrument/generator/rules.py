"""Classifies GL commands into the operations of call.h, and maps parameters to struct fields."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from registry import Command


@dataclass
class Layout:
    """How a command's parameters fill one member of GlCall's union."""

    member: str = ""
    # Parameter name -> field. Any other parameter goes to GlCall.arguments.
    fields: dict[str, str] = field(default_factory=dict)
    # Field -> C expression. A parameter takes precedence.
    constants: dict[str, str] = field(default_factory=dict)


def matches(pattern: str, command: Command) -> bool:
    return re.fullmatch(pattern, command.base_name) is not None


def select(command: Command, choices: dict[str, str], default: str) -> str:
    return next((value for pattern, value in choices.items() if matches(pattern, command)), default)


def flag(pattern: str, command: Command) -> str:
    return "true" if matches(pattern, command) else "false"


def parse_fields(text: str) -> dict[str, str]:
    """Parses words of the form `parameter`, or `parameter,synonym=field`."""
    return {name: word.rpartition("=")[2] for word in text.split()
            for name in word.partition("=")[0].split(",")}


def get_parameter_names(command: Command) -> set[str]:
    return {parameter.name for parameter in command.parameters}


def lay_out_draw(command: Command) -> Layout:
    source = select(command, {
        ".*Indirect.*": "INDIRECT", "Multi.*": "MULTI", "DrawTransformFeedback.*": "FEEDBACK",
        "Draw.*(Arrays|Elements).*": "DIRECT", "Begin": "IMMEDIATE", "CallLists?": "DISPLAY_LIST",
        "Rect.*|EvalMesh.": "GENERATED"}, "PIXELS")
    constants = {"source": f"DRAW_{source}", "indexed": flag(".*Elements.*", command),
                 "instance_count": "1", "draw_count": "1", "mode": "GL_TRIANGLES"}
    if source in ("DISPLAY_LIST", "GENERATED", "PIXELS"):
        return Layout("draw", {}, constants)
    fields = parse_fields(
        "mode first count type=index_type indices instancecount=instance_count stride stream "
        "basevertex=base_vertex baseinstance=base_instance start=min_index end=max_index indirect "
        "drawcount,maxdrawcount=draw_count id=feedback_object")
    if source == "MULTI":
        fields |= parse_fields("first=firsts count=counts indices=index_arrays "
                               "basevertex=base_vertices")
    if "maxdrawcount" in get_parameter_names(command):
        fields["drawcount"] = "draw_count_offset"
    if unmapped := get_parameter_names(command) - fields.keys():
        raise SystemExit(f"{command.name}: DrawArguments has no field for {sorted(unmapped)}")
    return Layout("draw", fields, constants)


def lay_out_dispatch(command: Command) -> Layout:
    return Layout("dispatch", parse_fields(
        "num_groups_x=group_counts[0] num_groups_y=group_counts[1] num_groups_z=group_counts[2] "
        "indirect=indirect_offset"), {"indirect": flag(".*Indirect", command)})


def lay_out_clear(command: Command) -> Layout:
    return Layout("clear", parse_fields("framebuffer,texture=name mask buffer drawbuffer=index"), {
        "object_type": select(command, {"ClearTex.*": "OBJECT_TEXTURE"}, "OBJECT_FRAMEBUFFER"),
        "named": flag("Clear(Named|Tex).*", command)})


def lay_out_blit(command: Command) -> Layout:
    fields = parse_fields("readFramebuffer=read_framebuffer drawFramebuffer=draw_framebuffer "
                          "mask filter")
    for index, corner in enumerate(("X0", "Y0", "X1", "Y1")):
        fields |= {f"src{corner}": f"source[{index}]", f"dst{corner}": f"destination[{index}]"}
    return Layout("blit", fields, {"named": flag(".*Named.*", command)})


def lay_out_transfer(command: Command) -> Layout:
    names = get_parameter_names(command)
    object_type = select(command, {".*Buffer.*": "BUFFER", "Readn?Pixels": "FRAMEBUFFER"},
                         "TEXTURE")
    addressing = ("TEXTURE_UNIT" if "texunit" in names else
                  "NAME" if names & {"buffer", "texture", "writeBuffer", "dstName"} else "BINDING")
    fields = parse_fields(
        "target,writeTarget,dstTarget=target buffer,texture,writeBuffer,dstName=name "
        "texunit=texture_unit level,lod,dstLevel=level internalformat=internal_format "
        "xoffset,dstX=x yoffset,dstY=y zoffset,dstZ=z width,srcWidth=width height,srcHeight=height "
        "depth,srcDepth=depth format type offset,writeOffset=offset size,length,imageSize=size "
        "data,pixels,bits,img=data access readTarget,srcTarget=source_target "
        "readBuffer,srcName=source_name readOffset=source_offset srcLevel=source_level "
        "srcX=source_x srcY=source_y srcZ=source_z")
    fields |= parse_fields("x y" if object_type == "FRAMEBUFFER" else "x=source_x y=source_y")
    return Layout("transfer", fields, {
        "object_type": f"OBJECT_{object_type}", "addressing": f"ADDRESS_BY_{addressing}",
        "allocates": flag(r"(Named)?Buffer(Data|Storage)|.*(?<!Sub)Image\dD", command),
        "compressed": flag(".*Compressed.*", command),
        "whole_object": "false" if names & {"width", "srcWidth", "size", "length"} else "true",
        "dimension_count": select(command, {".*1D": "1", ".*2D": "2", ".*3D": "3"}, "0"),
        "height": "1", "depth": "1"})


UNIFORM_PATTERN = r"(?:Program)?Uniform(Matrix)?([1-4]|Handle)(?:x([2-4]))?(f|d|u?i(?:64)?)(v?)"
UNIFORM_SCALARS = {
    "f": ("GL_FLOAT", "floats"), "d": ("GL_DOUBLE", "doubles"), "i": ("GL_INT", "ints"),
    "ui": ("GL_UNSIGNED_INT", "uints"), "i64": ("GL_INT64_ARB", "int64s"),
    "ui64": ("GL_UNSIGNED_INT64_ARB", "uint64s")}


def lay_out_uniform(command: Command) -> Layout:
    matrix, size, rows, scalar, by_pointer = re.findall(UNIFORM_PATTERN, command.base_name)[0]
    size = "1" if size == "Handle" else size
    scalar_type, array = UNIFORM_SCALARS[scalar]
    fields = parse_fields("program location count transpose")
    values = [parameter.name for parameter in command.parameters if parameter.name not in fields]
    fields |= {name: "values" if by_pointer else f"components.{array}[{index}]"
               for index, name in enumerate(values)}
    return Layout("uniform", fields, {
        "named": flag("Program.*", command), "scalar_type": scalar_type, "count": "1",
        "column_count": size if matrix else "1", "row_count": rows or size})


def lay_out_get_state(command: Command) -> Layout:
    value_type = select(command, {
        "GetBoolean.*": "GL_BOOL", "GetInteger64.*": "GL_INT64_ARB", "GetFloat.*": "GL_FLOAT",
        "GetDouble.*": "GL_DOUBLE", "IsEnabled.*": "GL_NONE"}, "GL_INT")
    fields = parse_fields("pname,cap=name index data,params=values")
    fields["target"] = "query_target" if matches("GetQuery.*", command) else "name"
    return Layout("get_state", fields, {
        "value_type": value_type, "indexed": flag(".*(i_v|Indexedi?v|Enabledi)", command)})


def lay_out_enable(command: Command) -> Layout:
    return Layout("enable", parse_fields("cap,target=capability index"),
                  {"enabled": flag("Enable.*", command), "indexed": flag(".*i", command)})


def lay_out_link(command: Command) -> Layout:
    source = select(command, {"ProgramBinary": "BINARY", "CreateShaderProgram": "STRING",
                              "CreateShaderProgramv": "STRINGS"}, "SHADERS")
    return Layout("link", parse_fields("program type=stage count=string_count strings string"),
                  {"source": f"LINK_FROM_{source}"})


def map_fields(member: str = "", fields: str = "") -> Callable[[Command], Layout]:
    return lambda _: Layout(member, parse_fields(fields))


TEXTURE = "(Tex|Texture|MultiTex)"
STATE_PATTERN = (
    r"Bind(?!Attrib|FragData)\w+|(En|Dis)able(Vertex|Client)\w+|UseProgramStages"
    r"|(Client)?ActiveTexture|Blend(?!Barrier)\w+|Depth\w+|Stencil\w+|FrontFace|LogicOp"
    r"|Polygon(Mode|Offset\w*|Stipple)|Line(Width|Stipple)|Point(Size|Parameter\w+)"
    r"|Sample(Coverage|Maski)|MinSampleShading|Clear(Color\w*|Depth[fx]?|Stencil|Accumx?|Index)"
    rf"|ClipControl|({TEXTURE}|Sampler|Patch)Parameter\w+|PixelStore[if]|ProvokingVertex"
    r"|PrimitiveRestartIndex|VertexAttrib[IL]?(Pointer|Format|Divisor|Binding)"
    r"|VertexArray\w+|VertexBindingDivisor|(Uniform|ShaderStorage)BlockBinding"
    r"|UniformSubroutinesuiv"
    # The fixed-function pipeline
    r"|AlphaFunc|ShadeModel|ColorMaterial|ClipPlane|(Light|LightModel|Material|Fog)[fi]v?"
    r"|(Multi)?Tex(Env|Gen)[dfi]v?|InterleavedArrays"
    r"|(Vertex|Normal|(Secondary)?Color|Index|(Multi)?TexCoord|FogCoord|EdgeFlag)Pointer")
MATRIX_PATTERN = (r"Matrix(Mode|Load\w+|Mult\w+|Push|Pop)|(Push|Pop)Matrix|LoadIdentity"
                  r"|(Load|Mult)(Transpose)?Matrix[df]"
                  r"|(Matrix)?((Rotate|Scale|Translate)[df]|Ortho|Frustum)")

# The first pattern that matches a command's base name gives its operation.
RULES: list[tuple[str, str, Callable[[Command], Layout]]] = [
    ("DRAW", r"(Multi)?Draw(Range)?(Arrays|Elements|TransformFeedback)\w*|Begin|CallLists?"
             r"|Rect[dfisx]v?|EvalMesh[12]|(Draw|Copy)Pixels|(Bitmap|Accum)x?", lay_out_draw),
    ("VERTEX", r"Vertex(P?[234]\w+)|ArrayElement|Eval(Coord|Point)\w+", map_fields()),
    ("END_PRIMITIVE", "End", map_fields()),
    ("DISPLAY_LIST", "NewList|EndList", map_fields()),
    ("DISPATCH", r"DispatchCompute\w*", lay_out_dispatch),
    ("CLEAR", r"Clear((Buffer|NamedFramebuffer)(fi|fv|u?iv)|Tex(Sub)?Image)?", lay_out_clear),
    ("BLIT", "Blit(Named)?Framebuffer", lay_out_blit),
    ("MIPMAP", f"Generate{TEXTURE}?Mipmap", lay_out_transfer),
    ("UPLOAD", rf"(Named)?Buffer(Data|SubData|Storage)|(Compressed)?{TEXTURE}(Sub)?Image[123]D",
     lay_out_transfer),
    ("READBACK", rf"Readn?Pixels|Get(Named)?BufferSubData|Getn?(Compressed)?{TEXTURE}(Sub)?Image",
     lay_out_transfer),
    ("COPY", rf"(Named)?Copy(Named)?(Buffer|Image)SubData|Copy{TEXTURE}(Sub)?Image[123]D",
     lay_out_transfer),
    ("FILL_BUFFER", "Clear(Named)?Buffer(Sub)?Data", lay_out_transfer),
    ("MAP", "Map(Named)?Buffer(Range)?", lay_out_transfer),
    ("FLUSH_MAPPING", "FlushMapped(Named)?BufferRange", lay_out_transfer),
    ("UNMAP", "Unmap(Named)?Buffer", lay_out_transfer),
    ("UNIFORM", UNIFORM_PATTERN, lay_out_uniform),
    ("GET_UNIFORM", r"Getn?Uniform(f|d|u?i(64)?)v", map_fields("uniform", "program location")),
    ("USE_PROGRAM", "UseProgram", map_fields("program", "program=name")),
    ("DELETE_PROGRAM", "Delete(Program|Object)", map_fields("program", "program,obj=name")),
    ("SHADER_SOURCE", "ShaderSource", map_fields("shader", "shader=name")),
    ("COMPILE", "CompileShader(Include)?", map_fields("shader", "shader=name")),
    ("DELETE_SHADER", "DeleteShader", map_fields("shader", "shader=name")),
    ("LINK", "LinkProgram|ProgramBinary|CreateShaderProgramv?", lay_out_link),
    ("BEGIN_QUERY", "BeginQuery(Indexed)?", map_fields("query", "target index id=name")),
    ("END_QUERY", "EndQuery(Indexed)?", map_fields("query", "target index")),
    ("CONDITIONAL_RENDER", "(Begin|End)ConditionalRender",
     map_fields("condition", "id=query mode")),
    ("BEGIN_FEEDBACK", "(Begin|Resume)TransformFeedback", map_fields()),
    ("END_FEEDBACK", "(End|Pause)TransformFeedback", map_fields()),
    ("PUSH_DEBUG_GROUP", "Push(DebugGroup|GroupMarker)",
     map_fields("debug_group", "length message,marker=message")),
    ("POP_DEBUG_GROUP", "Pop(DebugGroup|GroupMarker)", map_fields()),
    ("ENABLE", "(En|Dis)ablei?", lay_out_enable),
    ("VIEWPORT", r"Viewport\w*", map_fields()),
    ("SCISSOR", r"Scissor\w*", map_fields()),
    ("COLOR_MASK", "ColorMaski?", map_fields()),
    ("CULL_FACE", "CullFace", map_fields()),
    ("ATTRIBUTE_STACK", "(Push|Pop)Attrib", map_fields()),
    ("BIND_FRAMEBUFFER", "BindFramebuffer", map_fields("binding", "target framebuffer=name")),
    ("FRAMEBUFFER_STATE", r"(Named)?Framebuffer(?!FetchBarrier)\w+|DrawBuffer(s|sIndexed)?"
                          r"|ReadBuffer(Indexed)?", map_fields()),
    ("FRAMEBUFFER_ACCESS", r"(Get|Check|Delete|Invalidate|Discard)(Named)?(Sub)?Framebuffer\w*",
     map_fields()),
    ("MATRIX", MATRIX_PATTERN, map_fields()),
    ("STATE", STATE_PATTERN, map_fields()),
    ("GET_STATE", r"Get(Boolean|Integer(64)?|Float|Double)(i_)?v|IsEnabledi?|GetQuery(Indexed)?iv",
     lay_out_get_state),
    ("GET_ERROR", "GetError", map_fields()),
    ("FINISH", "Finish", map_fields()),
]

# A command that matches this must have a rule, or be listed below.
WORK_PATTERN = (r".*(Draw|Dispatch|Blit|Clear|Copy|Mipmap|Pixels|Image|Buffer(Sub)?Data"
                r"|BufferStorage|[Mm]ap(ped)?(Named)?Buffer).*")
NOT_WORK_PATTERN = "|".join([
    r"\w*ImageHandle\w*|Invalidate\w+",  # no data moves
    r"TexImage[23]DMultisample|EGLImageTarget\w+|(Named)?BufferStorage(External|Mem)",  # allocation
    r"Copy(Color(Sub)?Table|ConvolutionFilter[12]D)",  # the imaging subset's lookup tables
    r"ClearPixelLocalStorageui",  # per-fragment scratch memory
])

# Commands that execute at once while a display list is compiled: section 21.4.1 of the
# OpenGL 4.6 compatibility profile.
NOT_RECORDED_PATTERN = (
    r"(Get|Is|Gen|Create|Delete|Check|Read.?Pixels|Flush|Finish|PixelStore|Compile|Link|Attach"
    r"|Detach|Validate|Shader(Source|Binary)|ProgramBinary|Object|Debug|InterleavedArrays)\w*"
    r"|(?!Clear|Draw|Read|Blit)\w*(Buffer|Framebuffer|Renderbuffer|Client|Pointer|VertexArray"
    r"|VertexAttribArray|DebugGroup)\w*|NewList|EndList")
# Commands that update the library's own state, with or without observers.
TRACKED_OPERATIONS = {"END_PRIMITIVE", "DISPLAY_LIST", "GET_ERROR", "LINK", "DELETE_PROGRAM",
                      "SHADER_SOURCE", "COMPILE", "DELETE_SHADER"}


@dataclass(frozen=True)
class Classification:
    operation: str
    layout: Layout
    is_recordable: bool
    is_tracked: bool


def classify(command: Command) -> Classification:
    operation, lay_out = next(
        ((operation, lay_out) for operation, pattern, lay_out in RULES
         if matches(pattern, command)), ("OTHER", map_fields()))
    if (operation == "OTHER" and matches(WORK_PATTERN, command)
            and not matches(NOT_WORK_PATTERN, command)):
        raise SystemExit(f"{command.name} looks like a draw or a transfer, but matches no rule in "
                         f"{__file__}")
    return Classification(operation, lay_out(command), not matches(NOT_RECORDED_PATTERN, command),
                          operation in TRACKED_OPERATIONS or command.base_name == "Begin")
