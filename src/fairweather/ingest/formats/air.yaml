# Air-quality sensors and monitors. __init__.py explains each key, and docs/formats.md gives each format's source.

purpleair:
  signature: '\btime_stamp\b.*\b(pm2\.5_|humidity)|\bcreated_at\b.*PM2\.5'
  timezone: UTC
  stamp: start
  site_column: sensor_index
  site_pattern: '^(\d+) |^(.+?)(?: B)? \((?:outside|inside|undefined)\)'
  variants:
    - {time: [time_stamp]}
    # The old map's downloads had a file for channel B, with the pressure and no humidity.
    - time: [created_at]
      when: '^(?!.*Humidity)created_at.*\b(ADC|Pressure_hpa)\b'
      fields:
        - {from: PM2.5_CF_ATM_ug/m3, variable: pm25_sensor_b, unit: ug/m^3}
        - {from: PM2.5_CF1_ug/m3, variable: pm25_sensor_b, unit: ug/m^3}
        - {from: PM2.5_ATM_ug/m3, variable: pm25_sensor_atm_b, unit: ug/m^3}
        - {from: PM2.5_CF_1_ug/m3, variable: pm25_sensor_atm_b, unit: ug/m^3}
        - {from: Pressure_hpa, variable: air_pressure, unit: hPa}
    - {time: [created_at]}
  fields:
    # Downloads from before 20 October 2019 say CF_ATM and CF_1, and have the two exchanged.
    - {from: PM2.5_CF_ATM_ug/m3, variable: pm25_sensor, unit: ug/m^3}
    - {from: pm2.5_cf_1, variable: pm25_sensor, unit: ug/m^3}
    - {from: PM2.5_CF1_ug/m3, variable: pm25_sensor, unit: ug/m^3}
    - {from: pm2.5_cf_1_a, variable: pm25_sensor_a, unit: ug/m^3}
    - {from: pm2.5_cf_1_b, variable: pm25_sensor_b, unit: ug/m^3}
    - {from: pm2.5_atm, variable: pm25_sensor_atm, unit: ug/m^3}
    - {from: PM2.5_ATM_ug/m3, variable: pm25_sensor_atm, unit: ug/m^3}
    - {from: PM2.5_CF_1_ug/m3, variable: pm25_sensor_atm, unit: ug/m^3}
    - {from: pm2.5_atm_a, variable: pm25_sensor_atm_a, unit: ug/m^3}
    - {from: pm2.5_atm_b, variable: pm25_sensor_atm_b, unit: ug/m^3}
    - {from: humidity, variable: relative_humidity, unit: percent}
    - {from: humidity_a, variable: relative_humidity, unit: percent}
    - {from: "Humidity_%", variable: relative_humidity, unit: percent}
    - {from: temperature, variable: air_temperature, unit: degF}
    - {from: temperature_a, variable: air_temperature, unit: degF}
    - {from: Temperature_F, variable: air_temperature, unit: degF}
    - {from: pressure, variable: air_pressure, unit: hPa}
    - {from: pressure_a, variable: air_pressure, unit: hPa}

purpleair_sd:
  signature: 'UTCDateTime\W+mac_address'
  time: [UTCDateTime]
  timezone: UTC
  site_column: mac_address
  short_rows: true
  keep: {UTCDateTime: '\d+[-/.]\d'} # not boot logs
  quirk: purpleair_sd
  fields:
    - {from: pm2_5_cf_1, variable: pm25_sensor_a, unit: ug/m^3}
    - {from: pm2_5_cf_1_b, variable: pm25_sensor_b, unit: ug/m^3}
    - {from: pm2_5_atm, variable: pm25_sensor_atm_a, unit: ug/m^3}
    - {from: pm2_5_atm_b, variable: pm25_sensor_atm_b, unit: ug/m^3}
    - {from: current_humidity, variable: relative_humidity, unit: percent}
    - {from: current_temp_f, variable: air_temperature, unit: degF}
    - {from: current_dewpoint_f, variable: dew_point, unit: degF}
    - {from: pressure, variable: air_pressure, unit: hPa}

airnow:
  signature: 'Param AQS'
  time: [Date (UTC), Time (UTC)]
  date_order: mdy
  timezone: UTC
  stamp: start
  site_column: Site
  parameter: {name: Param, value: Value, unit: Unit}
  missing: [-999]
  quirk: airnow
  # EPA's tools keep the codes 0 to 4.
  every_field: {flag: QC Code, reject: '[5-9]'}
  fields:
    - {from: PM2.5-88101, variable: pm25_reference}
    - {from: "PM2.5*", variable: pm25_reference}
    - {from: "PM10*", variable: pm10_reference}
    - {from: O3, variable: o3_reference}
    - {from: OZONE, variable: o3_reference}
    - {from: NO2, variable: no2_reference}
    - {from: SO2, variable: so2_reference}
    - {from: CO, variable: co_reference}
    - {from: TEMP, variable: air_temperature}
    - {from: RHUM, variable: relative_humidity}
    - {from: BARPR, variable: air_pressure}
    - {from: WS, variable: wind_speed}
    - {from: WD, variable: wind_direction}

epa_daily:
  signature: '\bDate,(Source,Site ID|AQS_SITE_ID),POC\b'
  time: [Date]
  date_order: mdy
  interval: 1D
  quirk: epa
  variants:
    - {when: 'AQS_SITE_ID,POC,Daily Max', site_column: AQS_SITE_ID, refuse: &peaks "It holds each day's
        highest 1-hour or 8-hour mean, which would pass for the day's mean. Download EPA's hourly
        file, or map the column to a variable of your own under `columns`."}
    - {when: 'Site ID,POC,Daily Max', site_column: Site ID, refuse: *peaks}
    - {when: AQS_SITE_ID, site_column: AQS_SITE_ID}
    - {site_column: Site ID}
  fields:
    - {from: Daily Mean PM2.5 Concentration, variable: pm25_reference, unit: ug/m^3}
    - {from: Daily Mean PM10 Concentration, variable: pm10_reference, unit: ug/m^3}

epa_hourly:
  signature: '\bState Code,County Code,Site Num,Parameter Code,POC\b.*Time GMT'
  time: [Date GMT, Time GMT]
  date_order: mdy
  stamp: start
  site_column: Site Num
  quirk: epa
  parameter: {name: Parameter Code, value: Sample Measurement, unit: Units of Measure}
  fields:
    - {from: "88101", variable: pm25_reference}
    - {from: "88502", variable: pm25_reference}
    - {from: "81102", variable: pm10_reference}
    - {from: "42602", variable: no2_reference}
    - {from: "42401", variable: so2_reference}
    - {from: "42101", variable: co_reference}
    - {from: "44201", variable: o3_reference}
    - {from: "62101", variable: air_temperature}
    - {from: "62103", variable: dew_point}
    - {from: "62201", variable: relative_humidity}
    - {from: "64101", variable: air_pressure}
    - {from: "61103", variable: wind_speed}
    - {from: "61104", variable: wind_direction}

epa_summary:
  signature: '\bState Code,County Code,Site Num,Parameter Code,POC\b.*Date Local.*Arithmetic Mean'
  time: [Date Local]
  date_order: mdy
  interval: 1D
  site_column: Site Num
  quirk: epa
  parameter: {name: Parameter Code, value: Arithmetic Mean, unit: Units of Measure}
  variants:
    - {when: '\A.*\n(\w+,){3,4}44201,', refuse: Its ozone is a mean of 8-hour means that run into the next
        day. Download EPA's hourly file.}
    - {}
  fields:
    - {from: "88101", variable: pm25_reference}
    - {from: "88502", variable: pm25_reference}
    - {from: "81102", variable: pm10_reference}
    - {from: "42602", variable: no2_reference}
    - {from: "42401", variable: so2_reference}
    - {from: "42101", variable: co_reference}
    - {from: "62101", variable: air_temperature}
    - {from: "62103", variable: dew_point}
    - {from: "62201", variable: relative_humidity}
    - {from: "64101", variable: air_pressure}
    - {from: "61103", variable: wind_speed}

openaq:
  signature: '^(?=.*\blocation_?id\b)(?=.*\bparameter\b)(?=.*\bvalue\b)|^location,city,country,utc,'
  stamp: end
  site_column: location_id
  parameter: {name: parameter, value: value, unit: unit}
  missing: [-999, -9999]
  variants:
    - {when: '^location,', time: [utc], site_column: location}
    - {time: [datetimeUtc]}
    - {time: [utc]}
    - {time: [date.utc]}
    - {time: [datetime], parameter: {name: parameter, value: value, unit: units}}
  fields:
    - {from: pm25, variable: pm25_reference}
    - {from: pm10, variable: pm10_reference}
    - {from: o3, variable: o3_reference}
    - {from: no2, variable: no2_reference}
    - {from: so2, variable: so2_reference}
    - {from: co, variable: co_reference}
    - {from: temperature, variable: air_temperature}
    - {from: relativehumidity, variable: relative_humidity}
    - {from: humidity, variable: relative_humidity}
    - {from: pressure, variable: air_pressure}
    - {from: wind_speed, variable: wind_speed}
    - {from: wind_direction, variable: wind_direction}

ukair:
  signature: 'supplied by UK-air|^Date,(Time,)?[^,\n]+,Status\b.*\n(.*\n){0,30}.*,[VPNSR]\*?[ ,][um]gm-3'
  timezone: UTC
  date_order: dmy
  time: [Date, Time]
  quirk: ukair
  short_rows: true
  site_column: Site Name
  preamble: {site: '(?m)(?:Site Name\W+|^[,;\t]{2}"?)([^",;\t\n]+)'}
  variants:
    - {when: '^ *Date,01:00,02:00,', refuse: It has a column for each hour. Download the site's file of all pollutants.}
    - {stamp: end}
    - {time: [End Date, End Time], stamp: end}
    - {time: [Date], interval: 1D}
  fields:
    - {from: "PM*2.5*", variable: pm25_reference, unit: ug/m^3}
    - {from: "PM*10*", variable: pm10_reference, unit: ug/m^3}
    - {from: "Ozone*", variable: o3_reference, unit: ug/m^3}
    - {from: "Nitrogen dioxide*", variable: no2_reference, unit: ug/m^3}
    - {from: "Sulphur dioxide*", variable: so2_reference, unit: ug/m^3}
    - {from: "Carbon monoxide*", variable: co_reference, unit: mg/m^3}
    - {from: Modelled Temperature, variable: air_temperature, unit: degC}
    - {from: Modelled Wind Speed, variable: wind_speed, unit: m/s}
    - {from: Modelled Wind Direction, variable: wind_direction, unit: degree}

sensor_community:
  signature: '\bsensor_id,sensor_type,location,lat,lon,timestamp|^Time,durP1,'
  timezone: UTC
  variants:
    # The location joins a kit's sensors, each of which has its own files.
    - {time: [timestamp], site_column: location}
    - {time: [Time], short_rows: true} # Madavi's files, of a whole kit
  fields:
    - {from: SDS_P2, variable: pm25_sensor, unit: ug/m^3}
    - {from: SDS_P1, variable: pm10_sensor, unit: ug/m^3}
    - {from: Temp, variable: air_temperature, unit: degC}
    - {from: BME280_temperature, variable: air_temperature, unit: degC}
    - {from: BME280_humidity, variable: relative_humidity, unit: percent}
    - {from: BME280_pressure, variable: air_pressure, unit: Pa}
    - {from: P2, variable: pm25_sensor, unit: ug/m^3}
    - {from: P1, variable: pm10_sensor, unit: ug/m^3}
    - {from: temperature, variable: air_temperature, unit: degC}
    - {from: humidity, variable: relative_humidity, unit: percent}
    - {from: pressure, variable: air_pressure, unit: Pa}

quantaq:
  signature: '^(?=.*\btimestamp_local\b)(?=.*\b(sn|pm25)\b)'
  time: [timestamp]
  timezone: UTC
  site_column: sn
  fields:
    - {from: pm25, variable: pm25_sensor, unit: ug/m^3}
    - {from: pm10, variable: pm10_sensor, unit: ug/m^3}
    - {from: o3, variable: o3_sensor, unit: ppb}
    - {from: no2, variable: no2_sensor, unit: ppb}
    - {from: co, variable: co_sensor, unit: ppb}
    - {from: met.temp, variable: air_temperature, unit: degC}
    - {from: temp, variable: air_temperature, unit: degC}
    - {from: met.rh, variable: relative_humidity, unit: percent}
    - {from: rh, variable: relative_humidity, unit: percent}
    - {from: sample_rh, variable: relative_humidity, unit: percent}
