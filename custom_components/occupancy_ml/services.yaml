correct:
  fields:
    device_id: &zone
      required: true
      selector:
        device:
          filter:
            integration: occupancy_ml
            model: Zone
    count:
      required: true
      selector:
        number:
          min: 0
          max: 10000
          mode: box
    start: &moment
      selector:
        datetime:
    end: *moment
explain:
  fields:
    device_id: *zone
get_forecast:
  fields:
    device_id: *zone
boost:
  fields:
    device_id: *zone
    duration: &duration
      selector:
        duration:
hold:
  fields:
    device_id: *zone
    mode:
      selector:
        select:
          translation_key: mode
          options: [occupied, standby, unoccupied, night]
    duration: *duration
resume:
  fields:
    device_id: *zone
holiday:
  fields:
    end: *moment
reset_learning:
  fields:
    device_id: *zone
delete_data:
  fields:
    device_id: *zone
record_clip:
  fields:
    device_id:
      required: true
      selector:
        device:
          filter:
            integration: occupancy_ml
            model: Thermal sensor
    count:
      required: true
      selector:
        number:
          min: 0
          max: 100
          mode: box
    duration: *duration
