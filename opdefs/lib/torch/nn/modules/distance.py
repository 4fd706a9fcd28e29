"""Distances between two batches of vectors."""

from torch.nn.modules.stateless import Stateless


class _Distance(Stateless):
    def forward(self, x1, x2):
        return self._call(x1, x2)


class CosineSimilarity(_Distance, calls="cosine_similarity", dim=1, eps=1e-8):
    pass


class PairwiseDistance(_Distance, calls="pairwise_distance", p=2.0, eps=1e-6, keepdim=False):
    norm = property(lambda self: self.p)
