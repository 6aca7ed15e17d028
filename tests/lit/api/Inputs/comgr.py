"""Reads a code object with AMD's code object manager, as the HIP runtime does."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint64

library = ctypes.CDLL("libamd_comgr.so.2")
Handle = c_uint64
EXECUTABLE, FAT_BINARY = 8, 0x10
STRING, MAP, LIST = 1, 2, 3
SYMBOL_NAME_LENGTH, SYMBOL_NAME, SYMBOL_TYPE, SYMBOL_SIZE = range(4)
SYMBOL_TYPES = {0: "none", 1: "object", 2: "function"}


class BundleEntry(ctypes.Structure):
    _fields_ = [("isa", ctypes.c_char_p), ("size", c_size_t), ("offset", c_uint64)]


def call(name, *arguments):
    status = getattr(library, f"amd_comgr_{name}")(*arguments)
    assert status == 0, f"amd_comgr_{name} gave status {status}"


def get(kind, name, *arguments):
    result = kind()
    call(name, *arguments, byref(result))
    return result


def string(name, handle):
    size = c_size_t()
    call(name, handle, byref(size), None)
    buffer = ctypes.create_string_buffer(size.value)
    call(name, handle, byref(size), buffer)
    return buffer.value.decode()


def iterate(name, handle, handles_per_item, read):
    items = []
    signature = ctypes.CFUNCTYPE(c_int, *[Handle] * handles_per_item, ctypes.c_void_p)
    call(name, handle, signature(lambda *given: items.append(read(*map(Handle, given[:-1]))) or 0), None)
    return items


def version():
    major, minor = c_size_t(), c_size_t()
    library.amd_comgr_get_version(byref(major), byref(minor))
    return major.value, minor.value


def load(contents, kind=EXECUTABLE):
    data = get(Handle, "create_data", kind)
    call("set_data", data, c_size_t(len(contents)), contents)
    return data


def document(node):
    kind = get(c_int, "get_metadata_kind", node).value
    if kind == MAP:
        return dict(iterate("iterate_map_metadata", node, 2, lambda key, value: (document(key), document(value))))
    if kind == LIST:
        size = get(c_size_t, "get_metadata_list_size", node).value
        return [document(get(Handle, "index_list_metadata", node, c_size_t(index))) for index in range(size)]
    return string("get_metadata_string", node)


def metadata(code):
    return document(get(Handle, "get_data_metadata", load(code)))


def isa(code):
    return string("get_data_isa_name", load(code))


def symbols(code):
    """By name, the type and the size."""
    def read(symbol):
        name = ctypes.create_string_buffer(get(c_size_t, "symbol_get_info", symbol, SYMBOL_NAME_LENGTH).value + 1)
        call("symbol_get_info", symbol, SYMBOL_NAME, name)
        return name.value.decode(), (SYMBOL_TYPES.get(get(c_int, "symbol_get_info", symbol, SYMBOL_TYPE).value),
                                     get(c_uint64, "symbol_get_info", symbol, SYMBOL_SIZE).value)

    return dict(iterate("iterate_symbols", load(code), 1, read))


def unbundle(bundle, isa_name):
    entry = BundleEntry(isa_name.encode())
    call("lookup_code_object", load(bundle, FAT_BINARY), byref(entry), c_size_t(1))
    return bundle[entry.offset:entry.offset + entry.size]
