_target_: digits.Classifier
input_size: ${data.input_size}
width: 4
classes: ${data.classes}
