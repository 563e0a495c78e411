proctor_layer(model ROW 4 USES base terms record http SOURCES
  call_log.cpp call_timer.cpp chat.cpp conversation.cpp credentials.cpp gateway.cpp gemini.cpp messages.cpp
  meter.cpp model_settings.cpp prices.cpp protocol.cpp provider.cpp purse.cpp rate_limits.cpp
  recorder.cpp redactor.cpp reply_reader.cpp request_body.cpp responses.cpp screening.cpp script.cpp
  scripted_model.cpp wire.cpp)
