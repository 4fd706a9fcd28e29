import torch.nn.functional as F
from torch import nn


class Sentiment(nn.Module):
    def __init__(self, words=30_000, width=256, heads=8, classes=5):
        super().__init__()
        self.heads = heads
        self.embed = nn.Embedding(words, width)
        self.qkv = nn.Linear(width, 3 * width)
        self.head = nn.Linear(width, classes)

    def forward(self, ids):
        x = self.embed(ids)
        qkv = self.qkv(x).unflatten(2, (3, self.heads, -1))
        q, k, v = qkv.permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(q, k, v)
        x = x + mixed.transpose(1, 2).flatten(2)
        return self.head(x.mean(1))
