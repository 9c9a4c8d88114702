    - las: $las
      time_depth: $time_depth
      inline: $inline
      crossline: $crossline
      $zone
