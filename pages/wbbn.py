from dashboard.views.method_page import method_page
from dashboard.views.wbbn.view import VIEW

method_page("wbbn", VIEW)
