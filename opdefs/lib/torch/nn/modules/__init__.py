"""Which file each layer is in."""

import torch


def _ranked(names, ranks="123"):
    return "".join(f" {name}{rank}d" for name in names.split() for rank in ranks)


_FILES = {
    "module": "Module",
    "container": "Sequential ModuleList ModuleDict ParameterList ParameterDict",
    "linear": "Identity Linear Bilinear",
    "conv": _ranked("Conv ConvTranspose"),
    "lazy": "LazyLinear" + _ranked("LazyConv LazyConvTranspose LazyBatchNorm LazyInstanceNorm"),
    "batchnorm": "SyncBatchNorm" + _ranked("BatchNorm"),
    "instancenorm": _ranked("InstanceNorm"),
    "normalization": "LayerNorm RMSNorm GroupNorm LocalResponseNorm CrossMapLRN2d",
    "pooling": _ranked("MaxPool AvgPool MaxUnpool LPPool AdaptiveMaxPool AdaptiveAvgPool")
    + _ranked("FractionalMaxPool", "23"),
    "padding": _ranked("ConstantPad ZeroPad ReflectionPad ReplicationPad CircularPad"),
    "dropout": "Dropout AlphaDropout FeatureAlphaDropout" + _ranked("Dropout"),
    "activation": """
        ReLU ReLU6 LeakyReLU PReLU RReLU ELU CELU SELU GELU SiLU Mish GLU Sigmoid Tanh LogSigmoid Softplus
        Softsign Softshrink Tanhshrink Hardshrink Hardsigmoid Hardswish Hardtanh Threshold Softmax Softmin
        LogSoftmax Softmax2d
    """,
    "attention": "MultiheadAttention",
    "transformer": """
        Transformer TransformerEncoder TransformerDecoder TransformerEncoderLayer TransformerDecoderLayer
    """,
    "rnn": "RNNBase RNN LSTM GRU RNNCellBase RNNCell LSTMCell GRUCell",
    "sparse": "Embedding EmbeddingBag",
    "upsampling": "Upsample UpsamplingNearest2d UpsamplingBilinear2d",
    "flatten": "Flatten Unflatten Fold Unfold PixelShuffle PixelUnshuffle ChannelShuffle",
    "distance": "CosineSimilarity PairwiseDistance",
    "adaptive": "AdaptiveLogSoftmaxWithLoss",
    "loss": """
        L1Loss MSELoss SmoothL1Loss HuberLoss CrossEntropyLoss NLLLoss NLLLoss2d BCELoss BCEWithLogitsLoss
        KLDivLoss CTCLoss PoissonNLLLoss GaussianNLLLoss SoftMarginLoss MarginRankingLoss HingeEmbeddingLoss
        CosineEmbeddingLoss MultiMarginLoss MultiLabelMarginLoss MultiLabelSoftMarginLoss TripletMarginLoss
        TripletMarginWithDistanceLoss LinearCrossEntropyLoss
    """,
}
_FILE_OF = {name: file for file, names in _FILES.items() for name in names.split()}
__all__ = ["DataParallel"]
__all__ += _FILE_OF


def __getattr__(name):
    if name == "DataParallel":
        return torch.nn.parallel.DataParallel
    if name in ("channelshuffle", "fold", "pixelshuffle"):
        return torch.nn.modules.flatten
    if name not in _FILE_OF:
        return torch._unmodelled.member("torch.nn", name)
    return getattr(getattr(torch.nn.modules, _FILE_OF[name]), name)
