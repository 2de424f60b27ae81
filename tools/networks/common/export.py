"""Writes a trained network into the product as an ONNX file."""

import io

import numpy as np
import onnx
import torch


def halve(graph):
    """Stores the weights in 16 bits. The runtime widens them once, as it loads the file."""
    for tensor in graph.initializer:
        name, values = tensor.name, onnx.numpy_helper.to_array(tensor)
        if values.dtype == np.float32:
            tensor.CopyFrom(onnx.numpy_helper.from_array(values.astype(np.float16), f"{name}.half"))
            graph.node.insert(0, onnx.helper.make_node("Cast", [tensor.name], [name], to=onnx.TensorProto.FLOAT))


def export(network, example, free_sides, path):
    """`free_sides` names the input's dimensions that may have any size."""
    file = io.BytesIO()
    # Unfolded, the weights keep their names, and training can go on from the file.
    settings = {"do_constant_folding": False, "input_names": ["picture"], "dynamic_axes": {"picture": free_sides}}
    torch.onnx.export(network.eval(), example, file, opset_version=17, dynamo=False, **settings)
    model = onnx.load_from_string(file.getvalue())
    halve(model.graph)
    onnx.save(model, path)
