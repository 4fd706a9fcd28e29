# The short-time Fourier transform and its inverse.
helpers: |
  def frame_lengths(n_fft, hop_length, win_length, window):
      """The hop and the window's length, with their defaults filled in."""
      hop = n_fft // 4 if hop_length is None else hop_length
      width = n_fft if win_length is None else win_length
      require_argument(hop > 0, f"hop_length must be positive, not {hop}")
      require_argument(0 < width <= n_fft,
                       f"win_length must be from 1 to n_fft, which is {n_fft}, not {width}")
      if window is not None:
          require_shape(window, [width], "the window")
      return hop, width

  def short_time_transform(
      signal, n_fft, hop_length, win_length, window, pad_mode, onesided, return_complex, align_to_window
  ):
      """With a `pad_mode`, the frames are centred on their times."""
      require_rank(signal, (1, 2))
      require_dtype(signal, INEXACT)
      hop, width = frame_lengths(n_fft, hop_length, win_length, window)
      dtype = result_type(signal, window)
      require_argument(return_complex is not None or dtype.is_complex,
                       "for a real signal, pass `return_complex=True`")
      require_argument(not (onesided and dtype.is_complex),
                       "the spectrum of a complex signal cannot be one-sided")
      if pad_mode is not None:
          require_argument(align_to_window is None, "`align_to_window` needs `center=False`")
          signal = F.pad(signal.unsqueeze(0), [n_fft // 2] * 2, pad_mode).squeeze(0)
      length = signal.shape[-1]
      require(n_fft <= length, f"a frame of {n_fft} samples does not fit into {signal}")
      count = 1 + (length - (width if align_to_window else n_fft)) // hop
      if align_to_window:
          signal = F.pad(signal, [(n_fft - width) // 2] * 2)
          require(hop * (count - 1) + n_fft <= signal.shape[-1],
                  f"aligned to a window of {width}, the last frame overruns {signal}")
      frames = new_like(signal, (*signal.shape[:-1], count, n_fft), dtype)
      is_strided_batch = signal.ndim == 2 and not has_format(signal)
      if is_strided_batch and layout_choice(signal.stride(0) < hop * signal.stride(1)):
          frames = new_like(signal, (count, signal.shape[0], n_fft), dtype).transpose(0, 1)
      spectrum = (torch.fft.fft if dtype.is_complex or onesided is False else torch.fft.rfft)(frames).mT
      return torch.view_as_real(spectrum) if return_complex is False else spectrum

  def frames_in_parts(signal, length, window, pad_mode):
      """For autograd: a view of the padded signal, times the window."""
      if pad_mode:
          signal = F.pad(signal[None], (length // 2, length // 2), pad_mode)
      if window is None:
          return signal
      window = window if known(window.shape[0] == length) else F.pad(window, (0, length - window.shape[0]))
      return torch.ops.shapecli.keeping(signal[..., :length] * window)

ops:
  - schema: aten::stft.center(Tensor self, int n_fft, int? hop_length=None, int? win_length=None,
      Tensor? window=None, bool center=True, str pad_mode="reflect", bool normalized=False,
      bool? onesided=None, bool? return_complex=None, bool? align_to_window=None) -> Tensor
    python: [torch.stft, Tensor.stft]
    composite: |
      return torch.fft.fft(frames_in_parts(self, n_fft, window, center and pad_mode))
    meta: |
      pad_mode = pad_mode if center else None
      return short_time_transform(
          self, n_fft, hop_length, win_length, window, pad_mode, onesided, return_complex, align_to_window
      )
    examples:
      - torch.stft(f32[b, n], 400, 160, window=f32[400], return_complex=True)
          -> c64[b, 201, n // 160 + 1] if n > 200
      - torch.stft(c64[100], 16, center=False) -> c64[16, 22]
      - torch.stft(f32[2, 100], 16, return_complex=False).stride() -> (468, 2, 18, 1)
      - torch.stft(f32[b, 1000], 400, window=f32[256], return_complex=True) -> shape-mismatch
      - torch.stft(c64[20, 2].t(), 4, 4, center=False, align_to_window=True).stride() -> (4, 1, 8)
      - torch.stft(f32[b, 1000], 400) -> invalid-argument

  - schema: aten::stft(Tensor self, int n_fft, int? hop_length=None, int? win_length=None,
      Tensor? window=None, bool normalized=False, bool? onesided=None, bool? return_complex=None,
      bool? align_to_window=None) -> Tensor
    composite: |
      return torch.fft.fft(frames_in_parts(self, n_fft, window, None))
    meta: |
      return short_time_transform(
          self, n_fft, hop_length, win_length, window, None, onesided, return_complex, align_to_window
      )
    examples:
      - aten.stft.default(f32[b, 100], 16, return_complex=True) -> c64[b, 9, 22]
      - aten.stft.default(f32[b, 10], 16, return_complex=True) -> shape-mismatch

  - schema: aten::istft(Tensor self, int n_fft, int? hop_length=None, int? win_length=None,
      Tensor? window=None, bool center=True, bool normalized=False, bool? onesided=None, int? length=None,
      bool return_complex=False) -> Tensor
    python: [torch.istft, Tensor.istft]
    saves: window if window is not None and known(window.shape[0] == n_fft) else None, ...
    meta: |
      require_rank(self, (2, 3))
      require_dtype(self, COMPLEX)
      require(self.numel() > 0, f"the spectrogram {self} is empty")
      hop, width = frame_lengths(n_fft, hop_length, win_length, window)
      require_argument(hop <= width, f"a hop of {hop} leaves gaps between windows of {width}")
      require_argument(not (onesided and return_complex), "a one-sided spectrum cannot give a complex signal")
      bins, frames = self.shape[-2:]
      require((not onesided and bins == n_fft)
              or (onesided is not False and not return_complex and bins == n_fft // 2 + 1),
              f"{self} has {bins} frequencies, but n_fft={n_fft} gives {n_fft}, "
              f"or {n_fft // 2 + 1} if one-sided")
      if window is not None and not return_complex:
          require_dtype(window, BOOL + REALS, "without `return_complex`, the window")
      total, start = n_fft + hop * (frames - 1), n_fft // 2 if center else 0
      length = total - 2 * start if length is None else length
      require(length > 0, f"{self} gives a signal of {length} samples")
      margin = (n_fft - width) // 2
      require_argument(margin <= start and min(start + length, total) <= total - (n_fft - width - margin),
                       f"a window of {width} in frames of {n_fft} does not reach the ends of the signal")
      dtype = self.dtype if return_complex else self.dtype.to_real()
      return new_like(
          self, (*self.shape[:-2], length), dtype if window is None else promote_types(dtype, window.dtype)
      )
    examples:
      - torch.istft(c64[b, 201, t], 400, 160, window=f32[400]) -> f32[b, 160 * t - 160] if t >= 2
      - torch.istft(c64[16, t], 16, length=100, return_complex=True) -> c64[100]
      - torch.istft(c64[b, 200, t], 400) -> shape-mismatch
      - torch.istft(f32[b, 201, t], 400) -> dtype-mismatch
