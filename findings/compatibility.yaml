# Faults of Paddle 3.3.1, shrunk from a sweep of every API. docs/findings.md describes each. Model-labelled.
cases:
  - name: compat-max-of-an-empty-axis
    api: paddle.compat.min
    args: [{shape: [0], dtype: float32}]
    kwargs: {dim: 0}
    grad: false
  - name: compat-unique-inverse-is-flat
    api: paddle.compat.unique
    args: [{shape: [], dtype: float32}]
    kwargs: {return_inverse: true}
    grad: false
  - name: fft-frequencies-of-an-odd-size
    api: paddle.audio.functional.compute_fbank_matrix
    args: [1, 9]
    grad: false
  - name: hz-to-mel-adds-epsilon
    call: 'paddle.audio.features.LogMelSpectrogram(sr=16000, n_fft=64, power=1.0, n_mels=4, f_min=0.0, norm=1.0, amin=0.01, dtype="float64").eval()(Tensor([1, 131],"float64"))'
  - name: hz-to-mel-adds-epsilon
    call: 'paddle.audio.features.MFCC(n_mfcc=4, n_fft=64, window="blackman", n_mels=6, amin=0.01, dtype="float64")(Tensor([1, 130],"float64"))'
  - name: hz-to-mel-adds-epsilon
    call: 'paddle.audio.features.MelSpectrogram(n_fft=64, hop_length=25, win_length=48, window="blackman", center=False, pad_mode="constant", n_mels=6, dtype="float64").eval()(Tensor([1, 131],"float64"))'
  - name: hz-to-mel-adds-epsilon
    api: paddle.audio.functional.compute_fbank_matrix
    args: [2000, 50]
    kwargs: {dtype: float64}
    grad: false
  - name: hz-to-mel-adds-epsilon
    api: paddle.audio.functional.mel_frequencies
    kwargs: {dtype: float64}
    grad: false
    infer: true
  - name: hz-to-mel-adds-epsilon
    api: paddle.audio.functional.mel_frequencies
    kwargs: {f_max: 22050.0, dtype: float64}
    grad: false
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.LogMelSpectrogram(n_fft=64, win_length=48, window="blackman", n_mels=6, f_max=6000.0, htk=True, dtype="float64").eval()(Tensor([2, 133],"float64"))'
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.LogMelSpectrogram(n_fft=64, win_length=48, window="bartlett", n_mels=6, f_max=6000.0, norm=1.0)(Tensor([1, 132],"float32",layout="strided"))'
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.MFCC(n_fft=128, win_length=48, amin=0.01, top_db=10.0, dtype="float64")(Tensor([33, 258],"float64",layout="transposed"))'
    grad: false
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.MFCC(sr=16000, n_mfcc=2, n_fft=64, win_length=48, window="blackman", power=1.0, center=False, n_mels=4, f_min=0.0, htk=True, norm=1.0, ref_value=0.5, amin=0.01).eval()(Tensor([1, 130],"float32"))'
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.MelSpectrogram(sr=16000, n_fft=128, hop_length=None, win_length=48, pad_mode="constant", n_mels=4, f_min=0.0, f_max=6000.0, htk=True)(Tensor([1, 257],"float32"))'
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.MelSpectrogram(n_fft=64, hop_length=None, win_length=48, window="blackman", power=1.0, center=False, pad_mode="constant", n_mels=6, f_min=0.0, dtype="float64").eval()(Tensor([2, 130],"float64"))'
  - name: spectrogram-default-hop
    call: 'paddle.audio.features.Spectrogram(n_fft=8, hop_length=None, win_length=4, dtype="float64")(Tensor([1, 8],"float64",values=[1.0,2.0,3.0,4.0,5.0,6.0,7.0,8.0]))'
    grad: false
